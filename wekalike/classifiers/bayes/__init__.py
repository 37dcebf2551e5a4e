"""Bayesian classifiers."""

CLASSIFIERS = {
    "weka.classifiers.bayes.BayesNet": "bayes_net",
    "weka.classifiers.bayes.NaiveBayes": "naive_bayes",
    "weka.classifiers.bayes.NaiveBayesMultinomial": "multinomial",
    "weka.classifiers.bayes.NaiveBayesMultinomialText": "multinomial_text",
    "weka.classifiers.bayes.NaiveBayesMultinomialUpdateable": "multinomial",
    "weka.classifiers.bayes.NaiveBayesUpdateable": "naive_bayes",
}
