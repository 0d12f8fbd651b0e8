{# The workspace keeps dbt's parse, and with it the folder that the project was in. The project may since have moved, or
   have been installed elsewhere, so seeds are read from where it is now. #}
{% macro load_csv_rows(model, agate_table) %}
    {% set here = dict(model, root_path=invocation_args_dict.project_dir) %}
    {% do return(adapter.dispatch("load_csv_rows", "dbt")(here, agate_table)) %}
{% endmacro %}
