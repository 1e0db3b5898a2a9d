# From the top of the checkout: docker build -f deploy/Dockerfile -t ramblebot .
FROM python:3.13-slim AS build
RUN python -m venv /opt/ramblebot
COPY pyproject.toml README.md /source/
COPY bot /source/bot
COPY migrations /source/migrations
RUN /opt/ramblebot/bin/pip install --no-cache-dir "/source[encryption]"
# The image works without the critic, so a failure here only says why.
RUN /opt/ramblebot/bin/pip install --no-cache-dir --only-binary :all: "/source[critic]" \
    && RAMBLEBOT_CRITIC_DIR=/opt/ramblebot/critic /opt/ramblebot/bin/ramblebot critic install \
    || echo "This image has no critic."

FROM python:3.13-slim
# For emoji, and for names and words in other scripts, in pictures.
RUN apt-get update && apt-get install -y --no-install-recommends fonts-noto-core fonts-wqy-microhei fonts-symbola \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --create-home ramblebot && install -d -o ramblebot -m 700 /data /backup
COPY --from=build /opt/ramblebot /opt/ramblebot
# SQLite rewrites an archive through a temporary file, which has to fit on the volume and should not leave it.
ENV PATH=/opt/ramblebot/bin:$PATH RAMBLEBOT_DATA_DIR=/data RAMBLEBOT_CRITIC_DIR=/opt/ramblebot/critic SQLITE_TMPDIR=/data
USER ramblebot
WORKDIR /data
VOLUME /data
ENTRYPOINT ["ramblebot"]
CMD ["run", "--wait-on-fault"]
