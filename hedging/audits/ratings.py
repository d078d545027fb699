"""MovieLens ratings, and a biased rank-two factorisation of them."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hedging.arrays import Floats, Ints
from hedging.errors import HedgingError
from hedging.logs.table import open_text

RIDGE = 0.097  # Times each user's or film's number of ratings. Chosen to match the paper's RMSE.
SWEEPS = 30
SEPARATOR = re.compile(r" *(?:::|[,;\t]) *| +")


@dataclass(frozen=True)
class Ratings:
    """Users and films are numbered from 0, in the order of their identifiers."""

    users: Ints
    films: Ints
    stars: Floats


@dataclass(frozen=True)
class Factors:
    tastes: Floats  # Two for each user.
    traits: Floats  # Two for each film.
    biases: Floats  # One for each film.
    rmse: float


def read_ratings(path: Path) -> Ratings:
    """Read lines of user, film and rating. Later cells, blank lines and one header line are passed over."""
    try:
        with open_text(path) as text:
            rows = [
                (at, SEPARATOR.split(line.strip(" \r\n").replace('"', ""))) for at, line in enumerate(text, 1)
            ]
        rows = [(at, cells) for at, cells in rows if any(cells)]
        if rows and not any(re.match(r"[-+.\d]", cell) for cell in rows[0][1]):
            del rows[0]
        if not rows:
            raise HedgingError("there are no ratings")
        stars: dict[tuple[int, int], float] = {}
        for at, cells in rows:
            user, film, rating = _parse(at, cells, len(rows[0][1]))
            if (user, film) in stars:
                raise HedgingError(f"line {at}: user {user} has already rated film {film}")
            stars[user, film] = rating
    except HedgingError as error:
        raise HedgingError(f"{path}: {error}") from None
    pairs = sorted(stars)
    users, films = (np.unique(column, return_inverse=True)[1] for column in zip(*pairs, strict=True))
    return Ratings(users, films, np.array([stars[pair] for pair in pairs]))


def _parse(line: int, cells: list[str], length: int) -> tuple[int, int, float]:
    with suppress(ValueError):
        user, film, rating = map(float, cells[:3])
        if len(cells) == length and user.is_integer() and film.is_integer() and abs(rating) <= 100:
            return int(user), int(film), rating
    found = " ".join(cells)[:60]
    raise HedgingError(f"line {line} must hold a user, a film, a rating up to 100 and a time, not {found!r}")


def factorise(ratings: Ratings) -> Factors:
    """Alternating least squares for mean + user's bias + film's bias + taste @ trait, from a seeded start."""
    users, films, stars = ratings.users, ratings.films, ratings.stars - ratings.stars.mean()
    of_films = np.random.default_rng(0).normal(scale=0.1, size=(films.max() + 1, 3))  # The bias comes last.
    for _ in range(SWEEPS):
        of_users = _regress(users, of_films[films], stars)
        of_films = _regress(films, of_users[users], stars)
    user, film = of_users[users], of_films[films]
    errors = stars - (user[:, :2] * film[:, :2]).sum(axis=1) - user[:, 2] - film[:, 2]
    return Factors(of_users[:, :2], of_films[:, :2], of_films[:, 2], float(np.sqrt(np.square(errors).mean())))


def _regress(groups: Ints, others: Floats, stars: Floats) -> Floats:
    inputs, targets = [others[:, 0], others[:, 1], np.ones(len(stars))], stars - others[:, 2]
    grams = np.array([[np.bincount(groups, one * other) for other in inputs] for one in inputs]).T
    moments = np.array([np.bincount(groups, one * targets) for one in inputs]).T
    ridges = RIDGE * np.bincount(groups)[:, None, None] * np.eye(3)
    return np.asarray(np.linalg.solve(grams + ridges, moments[..., None])[..., 0], dtype=np.float64)
