from voting_course.exercises import check


def verdict(label, **answer):
    """What an exercise's check says to one of its answers."""
    (name,) = answer
    return check(label, **answer).verdicts[name]
