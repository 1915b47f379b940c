using System;
using System.Configuration;
using System.Data.SqlClient;
using Parking.Models;

namespace Parking.Data
{
    public static class PermitStore
    {
        public static Permit Find(int id)
        {
            using (var connection = Connect())
            using (var command = new SqlCommand("SELECT * FROM Permits WHERE Id = @id", connection))
            {
                command.Parameters.AddWithValue("@id", id);
                var row = command.ExecuteReader();
                if (!row.Read()) return null;
                return new Permit
                {
                    Plate = (string)row["Plate"],
                    Zone = (string)row["Zone"],
                    Status = (int)row["Status"],
                    Emissions = (int)row["Emissions"],
                    Expires = (DateTime)row["Expires"]
                };
            }
        }

        public static void SetStatus(int id, int status)
        {
            using (var connection = Connect())
            using (var command = new SqlCommand("UPDATE Permits SET Status = @status WHERE Id = @id", connection))
            {
                command.Parameters.AddWithValue("@id", id);
                command.Parameters.AddWithValue("@status", status);
                command.ExecuteNonQuery();
            }
        }

        private static SqlConnection Connect()
        {
            var connection = new SqlConnection(ConfigurationManager.ConnectionStrings["Parking"].ConnectionString);
            connection.Open();
            return connection;
        }
    }
}
