from corpus.models.releases import Edition, Release, ReleaseArchive, ReleasedConversation

__all__ = ["Edition", "Release", "ReleaseArchive", "ReleasedConversation"]
