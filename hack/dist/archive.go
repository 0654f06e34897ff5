package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"time"
)

const executable = 0o755

// modified is fixed, so that the same source gives the same archive.
var modified = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func tarball(programs files) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, name := range programs.names() {
		if err := archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(programs[name])), Mode: executable, ModTime: modified}); err != nil {
			return nil, err
		}
		if _, err := archive.Write(programs[name]); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressed.Close())
	return out.Bytes(), err
}

func zipped(programs files) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range programs.names() {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: modified}
		header.SetMode(executable)
		file, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := file.Write(programs[name]); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
