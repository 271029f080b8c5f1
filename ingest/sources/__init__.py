"""Sources: uploading and importing chat logs, their licences, and deleting them."""
