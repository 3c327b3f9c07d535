from dqs.cli.main import main

main()
