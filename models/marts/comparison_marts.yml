models:
  - name: method_comparison
    description: >
      One row per (task, method), from the latest build with the variable `compare`. Each figure is taken over all
      held-out posts, and is the mean of the repetitions.
    columns:
      - &task {name: task, data_type: varchar, description: "A task, or several levels together, joined by >."}
      - {name: paper, data_type: varchar, description: "The paper that the method is from, or needscope."}
      - &method {name: method, data_type: varchar, description: The method.}
      - {name: accuracy, data_type: double, description: The share of posts with every label right.}
      - {name: macro_precision, data_type: double, description: The mean over the labels.}
      - {name: macro_recall, data_type: double, description: The mean over the labels.}
      - {name: macro_f1, data_type: double, description: The mean over the labels.}
      - {name: roc_auc, data_type: double, description: The area under the ROC curve. For influence and relevant.}
      - {name: pr_auc, data_type: double, description: The average precision. For influence and relevant.}
      - {name: precision, data_type: double, description: "Of the label yes, where there is one."}
      - {name: recall, data_type: double, description: "Of the label yes, where there is one."}
      - {name: f1, data_type: double, description: "Of the label yes, where there is one."}
      - {name: accuracy_sd, data_type: double, description: Its standard deviation over the repetitions.}
      - {name: roc_auc_sd, data_type: double, description: Its standard deviation over the repetitions.}
      - {name: pr_auc_sd, data_type: double, description: Its standard deviation over the repetitions.}
      - {name: repetitions, data_type: bigint, description: How often the posts were dealt into folds.}
      - {name: post_count, data_type: bigint, description: The labelled posts.}

  - name: method_comparison_labels
    description: >
      One row per (task, method that gives probabilities, label), at the cutoff where the held-out F1 is highest.
      That cutoff is chosen on the posts that judge it, so the figures flatter, most of all for rare labels.
    columns:
      - *task
      - *method
      - {name: label, data_type: varchar, description: The label.}
      - {name: post_count, data_type: bigint, description: The posts that have it.}
      - {name: cutoff, data_type: double, description: The lowest probability that is taken for yes.}
      - {name: precision, data_type: double, description: At that cutoff.}
      - {name: recall, data_type: double, description: At that cutoff.}
      - {name: f1, data_type: double, description: At that cutoff.}
