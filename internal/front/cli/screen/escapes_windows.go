package screen

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes asks the console to interpret ANSI codes, which an old one cannot.
func enableEscapes(file *os.File) bool {
	var mode uint32
	console := windows.Handle(file.Fd())
	return windows.GetConsoleMode(console, &mode) == nil && windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
