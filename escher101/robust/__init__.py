"""From a real picture to its group. Its many small steps run on the host, even beside a GPU."""
