void plugin_run(void);

int main(void) { plugin_run(); }
