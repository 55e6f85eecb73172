from bayesgrade import shipped
from bayesgrade.authoring.packaging.contents import bundle_code, image_code, kit_code


def files_in(folder):
    paths = (shipped.PACKAGE / folder).iterdir()
    return {f"bayesgrade/{folder}/{path.name}" for path in paths if path.is_file()}


def test_templates_ship_with_the_code_that_uses_them():
    assert {f"_selftest/{name}" for name in files_in("reports")} <= kit_code().keys()
    assert {f"public/{name}" for name in files_in("reports")} <= bundle_code().keys()
    assert files_in("classroom") <= image_code().keys()
