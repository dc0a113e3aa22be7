"""Recipes on disk, one JSON file each. The methods block, and are meant for a worker thread."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path

from otus import remedies
from otus.errors import InvalidInput, NotFound, OtusError, StorageFailed
from otus.store import keychain
from otus.store.files import read_json, write_json
from otus.store.recipe import VERSION, Recipe, parse_recipe

_NAME = re.compile(r"\w[\w-]{0,63}")


class RecipeStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def path(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise InvalidInput(
                f"{name[:80]!r} cannot name a recipe. Use up to 64 letters, digits, - and _."
            )
        return self._folder / f"{name}.json"

    def load(self, name: str) -> Recipe:
        path = self._existing(name)
        recipe = parse_recipe(read_json(path, "recipe", VERSION), str(path))
        return recipe.model_copy(update={"name": name})

    def all(self) -> tuple[list[Recipe], list[dict[str, str]]]:
        """The recipes, and the files that cannot be read."""
        recipes, damaged = [], []
        for path in sorted(self._folder.glob("*.json")):
            try:
                recipes.append(self.load(path.stem))
            except OtusError as error:
                damaged.append({"file": str(path), "message": error.message})
        return recipes, damaged

    def add(self, recipe: Recipe, *, replace: bool = False) -> None:
        if self.path(recipe.name).exists():
            if not replace:
                raise InvalidInput(
                    f"The recipe {recipe.name} exists. Choose another name.",
                    remedy=remedies.option("replace", to="replace it"),
                )
            self._forget_secrets(recipe.name)  # the new steps could type them somewhere else
        self.update(recipe)

    def update(self, recipe: Recipe) -> None:
        write_json(self.path(recipe.name), recipe.document())

    def remove(self, name: str) -> None:
        path = self._existing(name)
        self._forget_secrets(name)
        try:
            path.unlink()
        except OSError as error:
            raise StorageFailed(f"Could not remove {path}: {error.strerror}.") from error

    def remember(self, name: str, param: str, value: str) -> None:
        keychain.set_secret(_secret_name(name, param), value)

    def recall(self, name: str, param: str) -> str:
        with suppress(OtusError):  # with no keychain, the caller is asked for the value
            return keychain.get_secret(_secret_name(name, param)) or ""
        return ""

    def _forget_secrets(self, name: str) -> None:
        with suppress(OtusError):  # a damaged file names no secrets, and no keychain holds none
            for param, declared in self.load(name).params.items():
                if declared.type == "secret":
                    keychain.delete_secret(_secret_name(name, param))

    def _existing(self, name: str) -> Path:
        path = self.path(name)
        if not path.exists():
            raise NotFound(
                f"There is no recipe {name}.",
                remedy=remedies.command("otus recipe list", to="list them", view="recipes"),
            )
        return path


def _secret_name(recipe: str, param: str) -> str:
    return f"recipe/{recipe}/{param}"
