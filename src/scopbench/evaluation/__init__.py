"""From scores and test labels to metrics. Nothing before this stage sees a test label."""
