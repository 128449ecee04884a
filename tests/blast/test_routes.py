"""A route keeps its name, but not its parameters."""

import pytest

FARM = {
    "farm/urls.py": """
        from django.urls import path
        def hen(request, **kwargs): ...
        urlpatterns = [path("hens/<int:pk>/", hen, name="hen")]
        """,
    "farm/links.py": """
        from django.urls import reverse
        def by_keyword(hen): return reverse("hen", kwargs={"pk": hen.id})


        def by_position(hen): return reverse("hen", args=[hen.id])
        """,
}


@pytest.mark.parametrize(
    ("path", "warned"),
    [
        ("hens/<int:number>/", {"by_keyword"}),
        ("<coop>/hens/<int:pk>/", {"by_keyword", "by_position"}),
        ("birds/<slug:pk>/", set()),
    ],
)
def test_the_uses_whose_arguments_may_not_fit_are_siblings(blast, path, warned):
    report = blast(FARM, {"farm/urls.py": ("hens/<int:pk>/", path)})
    assert {row["name"] for row in report["siblings"]} == warned
    assert report["broken"] == []
