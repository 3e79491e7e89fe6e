"""Made-up papers set by real typesetters, so that their URLs are known for certain."""
