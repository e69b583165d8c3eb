# An image with the helve command and no other program. See docs/operating.md.
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN CGO_ENABLED=0 go build -ldflags "-s -w -X main.version=$VERSION" -o /out/helve ./cmd/helve
# The audit log names whoever runs a command by their account.
RUN mkdir /out/etc && echo 'helve:x:65532:65532::/data:/nonexistent' >/out/etc/passwd
RUN mkdir -m 700 /out/data /out/tmp && chown 65532:65532 /out/data /out/tmp

FROM scratch
COPY --from=build /out/ /
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
# Rules can name time zones.
COPY --from=build /usr/local/go/lib/time/zoneinfo.zip /
ENV ZONEINFO=/zoneinfo.zip
USER 65532:65532
WORKDIR /data
EXPOSE 8484
HEALTHCHECK --interval=10s --timeout=5s --start-period=1m CMD ["/helve", "ready", "http://127.0.0.1:8484"]
ENTRYPOINT ["/helve"]
CMD ["serve", "--listen", "0.0.0.0:8484"]
