FROM debian:12-slim AS build
WORKDIR /src
# Apart from the sources, so that an edit of those installs nothing again.
COPY cmake/debian-packages.txt cmake/
COPY scripts/common.sh scripts/setup scripts/
RUN scripts/setup build package
COPY . .
RUN scripts/package \
 && DESTDIR=/image cmake --install build --prefix /usr --component image

FROM debian:12-slim
RUN --mount=from=build,source=/src/build/packages,target=/packages \
    apt-get update \
 && apt-get install -y --no-install-recommends /packages/berth_*.deb \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /image/ /
# OCM's operator asks for a user that is not root, which the kubelet can tell only of a number. It
# passes `/placement controller` as arguments with no command, so there must be no ENTRYPOINT.
USER 10001
EXPOSE 8443 8444
CMD ["/placement", "controller"]
