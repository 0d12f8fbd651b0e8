{# The post-hook of the incremental Python models. They only append, and `input_key` hashes all that a row
   depends on, so dropping the rows whose key is gone makes an incremental build equal a full one. #}
{% macro delete_rows_missing_from(inputs) -%}
    delete from {{ this }} where input_key not in (select input_key from {{ inputs }})
{%- endmacro %}

{# Whether a task with this `applies_to` covers a post. #}
{% macro task_covers(applies_to, is_opener) -%}
    ({{ applies_to }} in ('all', if({{ is_opener }}, 'openers', 'replies')))
{%- endmacro %}
