"""The joint sentiment-topic model. Nothing here imports a text library.

Topics are numbered sentiment-major: topic k has sentiment k // topics_per_sentiment.
"""
