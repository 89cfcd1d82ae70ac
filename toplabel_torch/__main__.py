from toplabel_torch.cli import main

main()
