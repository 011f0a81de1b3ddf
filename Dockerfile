FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /app && /app/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.13-slim
# For names in a link's picture: Noto for most scripts, and a small font for Chinese, Japanese and Korean.
RUN apt-get update && apt-get install -y --no-install-recommends fonts-noto-core fonts-wqy-microhei \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --no-create-home homestretch && install -d -o homestretch -m 700 /data
COPY --from=build /app /app
ENV PATH=/app/bin:$PATH HOMESTRETCH_DATA=/data PYTHONUNBUFFERED=1
USER homestretch
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=15s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["homestretch"]
CMD ["serve", "--host", "0.0.0.0"]
