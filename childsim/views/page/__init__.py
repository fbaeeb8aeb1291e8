"""The live page. Only `app`, `form`, `controller` and `site` need the view extra."""
