// Only what starts and stops the console, which every command carries. The server is a bundle of its own.

