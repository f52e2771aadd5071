"""What a learner maximises: a value for each sentence, whose gradient is the counts to learn."""
