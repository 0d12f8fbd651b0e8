"""The methods of three papers on classifying health posts, run on any task."""
