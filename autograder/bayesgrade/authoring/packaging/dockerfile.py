"""The Dockerfile of a build, for marking a class where student code cannot be confined."""

from bayesgrade.authoring.file_sets import Files, zipped
from bayesgrade.authoring.packaging.contents import image_code

REQUIREMENTS = ("filelock==4.7.0", "pyyaml==6.0.5", "tqdm==4.70.2")
"""What `grade-class` needs besides the bundle's requirements.txt."""

_DOCKERFILE = rf"""# Marks a class on Linux, from macOS or Windows. In this folder:
#
#   docker build -t marker .
#
# Then, in the folder that holds the LMS's download:
#
#   docker run --rm -it --network none -v "${{PWD}}:/private/class" marker download.zip -o marks
#
# The image holds the answers, so do not publish it.
FROM python:3.15-slim

# Student code runs as another user, who cannot enter /private whatever the modes of your files.
RUN mkdir -m 700 /private
COPY autograder.zip grade-class.zip /private/
WORKDIR /private/source
RUN python -m zipfile -e ../autograder.zip . && python -m zipfile -e ../grade-class.zip public
RUN if [ -s packages.txt ]; then \
      apt-get update && xargs apt-get install -y --no-install-recommends < packages.txt; \
    fi
RUN pip install --no-cache-dir --only-binary :all: -r requirements.txt \
      {" ".join(REQUIREMENTS)}
RUN python -m compileall -q public private && \
      cp -R public/. "$(python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')"

ENV PYTHONPATH=/private/source/private XDG_CACHE_HOME=/private/cache
WORKDIR /private/class
ENTRYPOINT ["python", "-P", "-m", "bayesgrade", "grade-class", "/private/autograder.zip"]
"""


def docker_files() -> Files:
    """grade-class.zip holds the code that autograder.zip lacks, so both are of one version."""
    return {"Dockerfile": _DOCKERFILE.encode(), "grade-class.zip": zipped(image_code())}
