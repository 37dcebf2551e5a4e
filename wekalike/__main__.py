from wekalike.cli.main import run

run()
