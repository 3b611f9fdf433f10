FROM python:3.11-slim

ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore
WORKDIR /src
COPY requirements.txt .
RUN pip install -r requirements.txt
COPY pyproject.toml setup.py README.md LICENSE app.yml ./
COPY bot bot
COPY models models
COPY templates templates
RUN pip install --no-deps . \
    && DATA_DIR=/opt/tracetriage tracetriage fetch-model \
    && chmod -R a+rX /opt/tracetriage \
    && useradd --system --uid 10001 --home-dir /data tracetriage \
    && install -d -o tracetriage -m 700 /data

USER tracetriage
WORKDIR /data
VOLUME /data
ENV HOST=0.0.0.0 PORT=3000 DATA_DIR=/data SENTENCE_MODEL=/opt/tracetriage/sentence-model
EXPOSE 3000
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import os, urllib.request as r; r.urlopen(f'http://127.0.0.1:{os.environ[\"PORT\"]}/healthz', timeout=5)"]
ENTRYPOINT ["tracetriage"]
CMD ["serve"]
