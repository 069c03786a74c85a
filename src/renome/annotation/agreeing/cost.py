"""Whether guidelines pay for the time that they take (Batanović, 4.2.2.3)."""

ACCEPTABLE, RELIABLE = 0.667, 0.8  # Krippendorff's thresholds for α


def cost_effectiveness(control: float, instructed: float, control_speed: float, speed: float) -> float | None:
    """ACE, from the α and the speed of a group without guidelines and of one with them. From 1 they pay off.

    It is undefined where the control group agrees wholly, or is no faster.

    >>> round(cost_effectiveness(0.887, 0.929, 133, 77), 3)
    0.883
    """
    if control == 1 or speed >= control_speed:
        return None
    targets = [1, *(t for t in (RELIABLE, ACCEPTABLE) if control < t and control <= instructed)]
    gain = sum((min(instructed, t) - control) / (t - control) for t in targets) / len(targets)
    return gain / ((control_speed - speed) / control_speed)
