"""What the methods of models, fronts and explanations do in the layers above their own.

`fuzzylab/__init__.py` binds each name, so that no package imports one that is built on it.
"""

from collections.abc import Callable
from typing import Any

explain: Callable[[Any, Any], Any]
importance: Callable[[Any, Any], Any]
score: Callable[[Any, Any, Any], dict[str, float]]
edit: Callable[[Any, str], Any]
save: Callable[[Any, Any], None]
text: Callable[[Any], str]
html: Callable[[Any], str]
