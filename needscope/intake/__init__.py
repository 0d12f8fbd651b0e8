"""The one way in for posts and labels: read, pseudonymise, mask and land."""
