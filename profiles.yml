needscope:
  target: workspace
  outputs:
    workspace:
      type: duckdb
      path: "{{ env_var('NEEDSCOPE_HOME', '') or 'workspace' }}/warehouse.duckdb"
      threads: 2
      plugins:
        - module: needscope.warehouse.plugin
