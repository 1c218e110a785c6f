"""The web page: `app` guards and routes requests, and `worker` runs the `jobs` on a `form`."""
