"""The NTS-CoT state graph: its state, its routes and their wiring."""
