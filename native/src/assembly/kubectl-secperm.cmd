@java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -jar "%~dp0kubectl-secperm.jar" %*
