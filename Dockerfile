FROM python:3.11-slim-bookworm
RUN apt-get update \
    && apt-get install -y --no-install-recommends bubblewrap fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*
COPY . /source
RUN pip install --no-cache-dir /source \
    && useradd --create-home smellsort \
    && install -d -o smellsort /data
USER smellsort
ENV SMELLSORT_HOME=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["smellsort"]
CMD ["serve", "--host", "0.0.0.0", "--no-browser"]
