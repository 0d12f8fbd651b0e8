-- One row per (source, disease group, need).
{{ crossed_shares('disease_group', 'need', left_out='none') }}
