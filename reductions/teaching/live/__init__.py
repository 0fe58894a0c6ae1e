"""`reduce serve`: a page on which a formula's board follows as it is typed.

HTTP requests from that page come in, and JSON, lessons and downloads go out. Start at `app.py`, which routes each
request to a job of `jobs.py`. The jobs run in the processes of `workers.py`. `menu.py` lists what the page offers.
"""
