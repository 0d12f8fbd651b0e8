models:
  - name: int_posts_tokenized
    description: >
      One row per post: its `tokens`, its `outline` (the text with a placeholder for each medical term), its
      `mentions` of diseases and the diseases in its board's name. Only new and changed posts are tokenized.
    config:
      materialized: incremental
      incremental_strategy: append
      post_hook: "{{ delete_rows_missing_from(ref('int_posts_to_tokenize')) }}"

  - name: trained_classifiers
    description: >
      One row per task: the fingerprint under which its classifier is stored, what it was trained on, the
      shares of its blend and its predictions for held-out labels.

  - name: int_posts_scored
    description: One row per (post, classifier) with every label's probability. Only new and changed posts are scored.
    config:
      materialized: incremental
      incremental_strategy: append
      post_hook: "{{ delete_rows_missing_from(ref('int_posts_to_score')) }}"

  - name: trained_influence
    description: The same as trained_classifiers, for the tasks influence and relevant. Empty when there is no reply.

  - name: int_exchanges_scored
    description: >
      One row per exchange with its relevance and, for a triple, its influence, the parts of that score and the
      evidence. Only new and changed exchanges are scored.
    config:
      materialized: incremental
      incremental_strategy: append
      post_hook: "{{ delete_rows_missing_from(ref('int_exchanges_to_score')) }}"

  - name: int_compared_predictions
    description: One row per (labelled post, task, method, seed) with a held-out prediction. Built on request.
    config:
      enabled: "{{ (var('compare', none) is not none) | as_bool }}"
      post_hook: select error(fault) from {{ this }} where fault is not null
      meta:
        task: "{{ var('compare', '') }}"
        encoder: "{{ var('encoder', '') }}"

  - name: int_check_results
    description: One row per Great Expectations check.
