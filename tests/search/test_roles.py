import pytest

from graft.model.roles import role_of

ROLES = {
    "test": "test_a.py tests.py conftest.py test-a.js a_test.go a.spec.ts a.test.tsx a-tests.js "
    "CartTest.java CartTests.cs Cart2IT.java CartSpec.scala tests/a.py test_itTest.py",
    "production": "contest.py latest.go testing.py a_test.inc.c Test.java EDIT.java inspec.rb",
    "example": "_examples/rest/main.go docs/conf.py",
    "generated": "a.min.js a.pb.go",
    "vendored": "vendor/a_test.go jquery-3.7.1.js",
}


@pytest.mark.parametrize("role", ROLES)
def test_a_name_suggests_a_role(role):
    paths = ROLES[role].split()
    assert {path: role_of(path) for path in paths} == dict.fromkeys(paths, role)
