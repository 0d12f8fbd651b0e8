"""What patients with each disease need, from the posts of online health forums."""
