import numpy as np
import pytest
from scipy.stats import wasserstein_distance

import lissom
from lissom import points


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_crossing_paths_keep_their_partners_and_the_spread_is_learned(rng):
    x0 = rng.uniform(-1, 1, 2000)
    model = points.train(x0, -2 * np.sign(x0) + rng.normal(0, 0.1, 2000), steps=500, width=48)
    left, right = points.predict([-0.5, 0.5], model, 1500)[..., 0].T
    for found, mean in ((left, 2), (right, -2)):
        assert wasserstein_distance(found, rng.normal(mean, 0.1, 5000)) < 0.03


def test_one_start_with_two_ends_gives_both(rng):
    x0 = rng.normal(size=2000)
    model = points.train(x0, x0 + np.where(rng.random(2000) < 0.3, 3, -3), steps=600, width=48)
    found = points.predict([0.0], model, 2000).ravel()
    assert np.mean(found > 0) == pytest.approx(0.3, abs=0.06)
    assert np.median(np.abs(np.abs(found) - 3)) < 0.1


def test_columns_of_any_scale_give_the_same_answer(rng):
    x0 = np.column_stack([rng.normal(size=(200, 2)), np.ones(200)])
    x1 = np.tanh(x0) * [1, 1, 0] + [0, 0, 1]
    scale = np.array([1e9, 1e-9, 7])
    shift = np.array([1e12, 0, -7])
    plain, scaled = (
        points.predict(a[:20], points.train(a, b, steps=20))
        for a, b in ((x0, x1), (x0 * scale + shift, x1 * scale + shift))
    )
    assert (scaled - shift) / scale == pytest.approx(plain, abs=1e-3)
    assert plain[..., 2] == pytest.approx(1, abs=1e-9)


@pytest.mark.parametrize(
    "options",
    [{}, {"process": "ou"}, {"hurst": 0.3, "noise": (0.4, 0.2), "regulariser": (10, 100)}],
    ids=str,
)
def test_the_papers_recipe_learns_a_shift(rng, options):
    x0 = rng.normal(size=(500, 2))
    model = points.train(
        x0, x0 + np.array([1, -0.5]), recipe="paper", steps=900, **{"noise": 0.5} | options
    )
    ends, paths = (points.predict(x0, model, 4, frames=frames) for frames in (None, 11))
    assert (ends - x0).mean((0, 1)) == pytest.approx([1, -0.5], abs=0.25)
    assert paths[:, 0] == pytest.approx(np.tile(x0, (4, 1, 1)))
    for column in (0, 1):  # the full state against the reduced one
        assert (
            wasserstein_distance(ends[..., column].ravel(), paths[:, -1, :, column].ravel()) < 0.05
        )


def test_paths_end_at_the_ends_and_a_stored_model_is_the_same(tmp_path, rng):
    x0 = rng.normal(size=(100, 3))
    model = points.train(x0, x0**2, out=tmp_path, hurst=0.7, components=7, steps=20)
    ends, paths = points.predict(x0, model, 50), points.predict(x0, tmp_path, 50, frames=5)
    assert paths.shape == (50, 5, 100, 3)
    assert paths[:, -1] == pytest.approx(ends, abs=1e-6) and paths[7, 0] == pytest.approx(x0)
    assert points.predict(x0, model, 50, plot=tmp_path / "p.svg") == pytest.approx(ends, abs=1e-6)
    assert not np.allclose(points.predict(x0, model, 50, seed=1), ends)


@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_asking_for_paths_or_a_plot_does_not_change_the_ends(tmp_path, rng, recipe):
    x0 = rng.normal(size=(50, 2))
    model = points.train(x0, -x0, recipe=recipe, hurst=0.3, steps=5)
    drawn = points.predict(x0, model, save_paths=tmp_path / "p.npy", plot=tmp_path / "p.png")
    assert drawn == pytest.approx(points.predict(x0, model), abs=1e-5)


def test_paths_between_given_points_have_the_bridges_variance():
    paths = points.path([[0.0, 10]], [[4.0, 10]], 5000, frames=5, noise=2)
    assert (paths[:, 0] == [0, 10]).all() and (paths[:, -1] == [4, 10]).all()
    assert paths[:, 2, 0].mean(0) == pytest.approx([2, 10], abs=0.05)
    assert paths[:, 2, 0].var(0) == pytest.approx([1, 1], rel=0.06)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"x1": np.zeros((9, 2))}, "equal rows"),
        ({"x1": np.zeros((10, 3))}, "equal columns"),
        ({"x1": np.full((10, 2), np.nan)}, "NaN"),
        ({"x1": [["a", "b"]] * 10}, "not a table of numbers"),
        ({"x1": [[1], [1, 2]]}, "not a table of numbers"),
        ({"hurst": 1}, "H is 1"),
        ({"hurst": 0}, "H is 0"),
        ({"components": 8}, "K is 8"),
        ({"process": "ou", "components": 3}, "K = 1"),
        ({"process": "brownian", "hurst": 0.3}, "H = 0.5"),
        ({"noise": -1}, "noise is -1"),
        ({"regulariser": 1}, "only the paper"),
    ],
)
def test_bad_training_input(tmp_path, options, cause):
    with pytest.raises(lissom.LissomError, match=cause):
        points.train(np.zeros((10, 2)), out=tmp_path / "m", **{"x1": np.ones((10, 2))} | options)
    assert not list(tmp_path.iterdir())


def test_a_model_of_another_dimension_is_refused(rng):
    model = points.train(*rng.normal(size=(2, 10, 2)), steps=1)
    with pytest.raises(lissom.LissomError, match="has 3 columns, and the model was trained on 2"):
        points.predict(np.zeros((4, 3)), model)


@pytest.mark.parametrize("columns", [1, 2, 6])
def test_a_plot_shows_every_path(rng, columns):
    axes = points.plot_paths(points.path(*rng.normal(size=(2, 4, columns)), n=3, frames=6)).axes[0]
    strokes, starts, _ = axes.collections
    assert (len(strokes.get_segments()), len(starts.get_offsets())) == (12 * 5, 12)


def test_the_plot_of_processes_shows_their_variances():
    ou, _, fractional, *_ = points.plot_processes([0.9]).axes
    assert ou.lines[0].get_ydata()[-1] == pytest.approx(0.80420613**2 * (1 - np.exp(-2)) / 2)
    assert fractional.lines[0].get_ydata()[-1] == pytest.approx(1)
