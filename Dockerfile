# This image has not been built by the project's CI. It installs what .ci/installs tests: the wheel, in a clean Python.
FROM python:3.15-slim

WORKDIR /source
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
ARG EXTRAS=postgres,uvicorn
RUN pip install --no-cache-dir ".[$EXTRAS]" \
    && useradd --system --uid 10001 moontable \
    && install -d -o moontable -m 700 /data

USER moontable
WORKDIR /data
ENV MOONTABLE_DATA=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
ENTRYPOINT ["moontable"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
