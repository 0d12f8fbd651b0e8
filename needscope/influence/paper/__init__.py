"""The methods of "Identifying Influences in Patient Decision-making Processes in Online Health Communities"."""
