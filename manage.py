#!/usr/bin/env python
from smellsort_site.cli import main

if __name__ == "__main__":
    main()
