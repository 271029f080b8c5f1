"""From a cut of the dendrogram, through a shared draft, to a taxonomy."""
