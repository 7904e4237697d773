from bonesmith.cli.main import main

main()
