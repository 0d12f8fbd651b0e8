-- One row per task that has a trained model.
{{ config(materialized='view') }}

select * from {{ ref('trained_classifiers') }}
union all
select * from {{ ref('trained_influence') }}
