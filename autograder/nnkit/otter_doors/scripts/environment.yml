# Otter's Dockerfile needs this file to exist. setup.sh installs requirements.txt instead.
