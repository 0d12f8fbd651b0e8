-- Who asks for each need? Any two tasks can be crossed like this.
{{ crossed_shares('need', 'disease_group') }}
